"""Reading what a row says of its polymer, from all the cells that speak of it."""
