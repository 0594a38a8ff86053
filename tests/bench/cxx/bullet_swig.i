%module bullet_swig
%{
#include <btBulletDynamicsCommon.h>
%}
// The wrapper does not compile with any of these.
%ignore operator new; %ignore operator delete; %ignore operator new[]; %ignore operator delete[];
%ignore btCollisionObjectWrapper; %ignore btHashMap; %ignore btDefaultSerializer::m_chunkP; %ignore btDefaultSerializer::m_skipPointers;
// SWIG does not know this keyword.
#define __inline inline
%include <btBulletDynamicsCommon.h>
