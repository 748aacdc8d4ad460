"""From monomers to the repeat units that known reactions make of them."""
