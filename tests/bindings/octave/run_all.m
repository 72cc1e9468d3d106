% Runs the test blocks of every *_test.m beside this file.
files = glob(fullfile(fileparts(mfilename('fullpath')), '*_test.m'));
setenv('PENDULA_DATA', fullfile(fileparts(mfilename('fullpath')), '..', '..', 'data'));
assert(~isempty(files));
for file = files'
  [passed, total] = test(file{1}, 'quiet', stdout);
  assert(total > 0 && passed == total, '%s: %d of %d passed', file{1}, passed, total);
end
