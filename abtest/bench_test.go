package abtest_test

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

// Ten times the tasks may take at most twelve times as long.
func BenchmarkCompare(b *testing.B) {
	for _, tasks := range []int{1000, 10000} {
		b.Run(strconv.Itoa(tasks), func(b *testing.B) {
			run := design{tasks: tasks, attempts: 1}.world(rand.New(rand.NewPCG(1, 1)))
			baseline, candidate := run(1), run(0.9)
			b.ReportAllocs()
			for b.Loop() {
				compare(b, baseline, candidate, nil)
			}
		})
	}
}
