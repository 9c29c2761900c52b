# A wave that goes a quarter of the way round.
grid:
  i_size: 200
initial:
  u: 1 + sin(2 * pi * x)
advection:
  speed: 1
time:
  tend: 0.25
io:
  save_dir: advection_output
