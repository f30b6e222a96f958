import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '../ui/base.css';
import { connect } from './connection.ts';

void connect();
