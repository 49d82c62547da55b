"""Many runs at once: sweeps over the settings, and cures that are tried."""
