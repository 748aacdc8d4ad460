"""A polymer as a drawing program describes it, with brackets, labels and stereo groups, in CXSMILES or a molfile."""
