"""The science of Uni-Poly: chemistry, captions, encoders, training and heads. It knows no database."""
