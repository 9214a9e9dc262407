// Package stats holds the tests and intervals that the reports rest on. Every
// function gives the same result for the same input.
package stats

import (
	"cmp"
	"math"
	"slices"
)

// Alpha is the level of every test. Intervals cover 1 - Alpha.
const Alpha = 0.05

// z is the normal quantile of a two-sided interval at Alpha.
const z = 1.959963984540054

// Wilson returns the score interval of a rate observed in n trials.
func Wilson(rate, n float64) (low, high float64) { return wilson(rate, n, z) }

func wilson(rate, n, quantile float64) (low, high float64) {
	if n <= 0 {
		return 0, 1
	}
	q := quantile * quantile / n
	centre, half := rate+q/2, math.Sqrt(q*rate*(1-rate)+q*q/4)
	low, high = (centre-half)/(1+q), (centre+half)/(1+q)
	if rate == 0 {
		low = 0
	}
	if rate == 1 {
		high = 1
	}
	return max(low, 0), min(high, 1)
}

// SignTest returns the exact two-sided p-value of a against b under equal
// odds. On the pairs that disagree it is McNemar's exact test.
func SignTest(a, b int) float64 {
	n, k := a+b, min(a, b)
	if n-2*k <= 1 {
		return 1
	}
	// The terms are summed relative to the largest, which is kept as a fraction
	// and a power of two: exact for small n, and no underflow for large.
	largest, exponent, sum, term := 1.0, -n, 0.0, 1.0
	for i := 1; i <= k; i++ {
		fraction, e := math.Frexp(largest * float64(n-k+i) / float64(i))
		largest, exponent = fraction, exponent+e
	}
	for i := k; i >= 0; i-- {
		sum += term
		term *= float64(i) / float64(n-i+1)
	}
	return min(math.Ldexp(2*largest*sum, exponent), 1)
}

// Holm reports which p-values stay significant when they are tested together.
func Holm(ps []float64) []bool {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	significant := make([]bool, len(ps))
	for rank, i := range order {
		if ps[i]*float64(len(ps)-rank) > Alpha {
			break
		}
		significant[i] = true
	}
	return significant
}
