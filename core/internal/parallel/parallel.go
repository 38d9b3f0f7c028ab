// Package parallel spreads independent work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work with each of 0 to n-1, and returns when all are done. With
// one processor, as in a browser, it starts no goroutine.
func For(n int, work func(i int)) {
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
}
