# Noise on flat space, in a thin periodic channel, for 1000 crossings. The constraints in history.csv must not grow.
problem: robust_stability
grid: {i_size: 50, j_size: 4, k_size: 4, y_max: 0.08, z_max: 0.08}
time: {tend: 1000}
io: {save_dir: data/robust_stability, history: {dt: 10}}
bssn: {cfl_number: 0.5}
