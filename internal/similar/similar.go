// Package similar finds the tasks that are one task in two wordings.
//
// A wrong pair is worse than none, and prompts that differ in one name or
// number are as alike as text can be. So a high overlap is only the first
// condition: two wordings are refused whenever each has something that the
// other lacks, or they disagree in a number, a name, a negation or a direction.
// Loose paraphrases are therefore not found.
package similar

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// least is the similarity that a pair needs.
	least = 0.8
	// lead is how far a pair must be ahead of any rival for either wording.
	lead = 0.08
)

// A Pair is a wording of each list, by index, with their similarity up to 1.
type Pair struct {
	A, B       int
	Similarity float64
}

// Match pairs wordings one to one. The result is the same if the lists are swapped.
func Match(a, b []string) []Pair {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	as, bs := parseAll(a), parseAll(b)
	candidates := map[[2]int]bool{}
	neighbours(as, bs, func(i, j int) { candidates[[2]int{i, j}] = true })
	neighbours(bs, as, func(j, i int) { candidates[[2]int{i, j}] = true })
	var pairs []Pair
	ofA, ofB := map[int][]Pair{}, map[int][]Pair{}
	for c := range candidates {
		if p := (Pair{c[0], c[1], compare(as[c[0]], bs[c[1]])}); p.Similarity >= least {
			pairs, ofA[p.A], ofB[p.B] = append(pairs, p), append(ofA[p.A], p), append(ofB[p.B], p)
		}
	}
	pairs = slices.DeleteFunc(pairs, func(p Pair) bool {
		rival := func(q Pair) bool { return q != p && q.Similarity > p.Similarity-lead }
		return slices.ContainsFunc(ofA[p.A], rival) || slices.ContainsFunc(ofB[p.B], rival)
	})
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Compare(p.A, q.A) })
	return pairs
}

func parseAll(texts []string) []*wording {
	wordings := make([]*wording, len(texts))
	for i, text := range texts {
		wordings[i] = parse(text)
	}
	return wordings
}

// neighbours reports, for each of from, the few of to that share most of its
// rarest terms. That keeps the work linear in the number of tasks.
func neighbours(from, to []*wording, report func(from, to int)) {
	const rarest, common, few = 8, 100, 6
	holders := map[string][]int{}
	for j, w := range to {
		for stem := range w.terms {
			holders[stem] = append(holders[stem], j)
		}
	}
	for i, w := range from {
		stems := slices.DeleteFunc(slices.Collect(maps.Keys(w.terms)), func(s string) bool { return len(holders[s]) == 0 || len(holders[s]) > common })
		slices.SortFunc(stems, func(s, t string) int { return cmp.Or(cmp.Compare(len(holders[s]), len(holders[t])), cmp.Compare(s, t)) })
		shared := map[int]int{}
		for _, stem := range stems[:min(len(stems), rarest)] {
			for _, j := range holders[stem] {
				shared[j]++
			}
		}
		best := slices.SortedFunc(maps.Keys(shared), func(j, k int) int {
			return cmp.Or(cmp.Compare(shared[k], shared[j]), cmp.Compare(len(to[j].terms), len(to[k].terms)), cmp.Compare(j, k))
		})
		for _, j := range best[:min(len(best), few)] {
			report(i, j)
		}
	}
}
