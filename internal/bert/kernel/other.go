//go:build purego || !(amd64 || arm64)

package kernel

func fastest() routines { return portable }
