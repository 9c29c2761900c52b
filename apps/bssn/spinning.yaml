# One black hole with spin S = 0.2 along z. Its ADM mass is about m + 2 S^2 / 5 m^3, and it keeps its angular momentum.
problem: punctures
punctures:
  - {mass: 1, position: [0, 0, 0], spin: [0, 0, 0.2]}
grid: {i_size: 48, j_size: 48, k_size: 24, x_min: -32, y_min: -32, z_min: 0, x_max: 32, y_max: 32, z_max: 32}
boundary: {z: [reflect, radiative]}
refinement:
  levels:
    - {half_width: 16}
    - {half_width: 8}
    - {half_width: 4}
    - {half_width: 2}
bssn: {cfl_number: 0.45, eta: 1}
waves: {radii: [6, 12]}
time: {tend: 24}
io: {save_dir: data/spinning, history: {steps: 4}}
