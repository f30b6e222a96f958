import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export const usePreferences = create(persist(() => ({ lineNumbers: false }), { name: 'sayso.editor', version: 1 }));
