"""The science of Uni-Poly: chemistry, captions, encoders, training and heads. It knows no database."""

from unipoly.support.openmp import keep_runtimes_apart

keep_runtimes_apart()
