"""What Sayso knows of each library, one file for each. README.md says what such a file holds."""
