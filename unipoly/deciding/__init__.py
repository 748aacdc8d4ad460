"""From forecasts to choices: probabilities, Pareto ranks, ease of synthesis and batches of experiments."""
