//go:build !linux

package window

import "github.com/go-gl/glfw/v3.3/glfw"

var contextAPIs = []int{glfw.NativeContextAPI}

func configureDriver() {}
