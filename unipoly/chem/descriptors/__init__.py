"""Named physical descriptors of the infinite chain, a family to a file."""
