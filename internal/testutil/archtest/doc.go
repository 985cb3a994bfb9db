// Package archtest contains the tests that enforce the import rules and the OpenGL 4.1 baseline.
package archtest
