//go:build !unix

package scale

import "os"

func resetPeakMemory() {}

// peakMemory is unknown here: the system does not keep it for a process that has ended.
func peakMemory(*os.ProcessState) int64 { return 0 }
