# A problem made of formulas alone: a hot spot drives a plume up through an isothermal atmosphere.
constants: {g: 1.0, scale_height: 2.0, gamma: 1.4, width: 0.05}
grid: {i_size: 128, j_size: 256, x_min: -0.5, x_max: 0.5, y_min: 0.0, y_max: 2.0}
boundary: {y: reflect}
time: {tend: 4.0, dt_output: 0.25}
io: {save_dir: data/heated_bubble}
eos: {gm: 1.4}
mhd:
  artificial_viscosity: {ep: 2.0, cs_fac: 0.5}
initial: # variables that are not named start at zero
  ro: exp(-y / scale_height)
  ei: g * scale_height / (gamma - 1)
source:
  acceleration: {y: -g}
  heating: 10 * exp(-(x^2 + (y - 0.3)^2) / width^2)
