package config

import "strings"

// suggestOptionName returns the option name that is most similar to unknownName, or "" if no name is similar.
func suggestOptionName(unknownName string) (nearest string) {
	unknownName = strings.ReplaceAll(strings.ToLower(unknownName), "_", "-")
	// Accept one edit per three characters, and at most three edits.
	minDistance := min(len(unknownName)/3, 3) + 1
	for _, option := range ListOptions() {
		if distance := computeEditDistance(unknownName, option.Name); distance < minDistance {
			nearest, minDistance = option.Name, distance
		}
	}
	// If no name is within that edit distance, accept a name in which a word starts with unknownName.
	for _, option := range ListOptions() {
		if nearest == "" && len(unknownName) >= 4 && strings.Contains("-"+option.Name, "-"+unknownName) {
			return option.Name
		}
	}
	return nearest
}

// computeEditDistance returns the optimal string alignment distance between a and b. An edit is an insertion, a
// deletion, a substitution or a transposition of adjacent bytes.
func computeEditDistance(a, b string) int {
	secondPreviousRow, previousRow, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		secondPreviousRow, previousRow, row = previousRow, row, secondPreviousRow
		row[0] = i + 1
		for j := range len(b) {
			substitutionCost := previousRow[j]
			if a[i] != b[j] {
				substitutionCost++
			}
			row[j+1] = min(substitutionCost, previousRow[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], secondPreviousRow[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
