"""What an analyst asks of the deleted eigenvalues: tables, angles, the jackknife, sweeps and masking."""
