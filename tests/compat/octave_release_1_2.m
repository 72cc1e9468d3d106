% Model files of release 1.2 in Octave. Every later release must run this file as it is.
1;

function save_text(file, text)
  id = fopen(file, 'w');
  fputs(id, text);
  fclose(id);
end

folder = tempname();
mkdir(folder);
save_text([folder '/ramp.csv'], "xs,ys\n0,0\n2,4\n");
save_text([folder '/ramp.ode'], "data \"ramp.csv\"; x' = interp1(xs, ys, t); x(1) = 1; t_end = 2");
save_text([folder '/ends.ode'], "y'' = y; y(0) = 0; y(1) = 1");
ramp = pendula.ode([folder '/ramp.ode']);
ends = pendula.ode([folder '/ends.ode']);
delete([folder '/*']);
rmdir(folder);
assert([ramp.x(1), ramp.y(end)], [1, 4], 1e-8);
assert(ends.y(2, 1), 1 / sinh(1), 1e-8);
