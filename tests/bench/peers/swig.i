/* SWIG, with nothing but the method added. */
%module swig
%{
#include "tests/bench/model.h"
%}
%include "../model.h"
%extend Body {
  void push(float impulse) { body_push($self, impulse); }
}
