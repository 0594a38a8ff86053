// Emscripten hides the environment, which tells the suites how to report.
Module.preRun = () => Object.assign(ENV, process.env);
