// Package mesa sets the environment variables that Mesa drivers on Linux read at load time.
package mesa
