"""What every other folder needs: errors, parameters, noise, kernels and output files."""
