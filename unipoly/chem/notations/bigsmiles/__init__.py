"""BigSMILES (Lin et al., ACS Cent. Sci. 2019, 5, 1523): stochastic objects in braces, as in ``{[][<]CCO[>][]}``."""
