"""Reading scientists' files: from bytes to rows of structures, facts and measurements in stored units."""
