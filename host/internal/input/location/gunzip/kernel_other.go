//go:build !amd64 || purego

package gunzip

func fastestKernel() func(*decoder, int) status { return decodePortably }
