//go:build ignore

// This program writes variants.txt from Unihan_Variants.txt.bz2, which Debian
// ships in the package unicode-data.
package main

import (
	"bufio"
	"compress/bzip2"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	table := map[rune]rune{}
	for lines := bufio.NewScanner(bzip2.NewReader(file)); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		if len(fields) < 3 || fields[1] != "kSimplifiedVariant" {
			continue
		}
		for _, to := range fields[2:] {
			if to != fields[0] {
				table[codePoint(fields[0])] = codePoint(to)
				break
			}
		}
	}
	var pairs []rune
	for _, from := range slices.Sorted(maps.Keys(table)) {
		to := table[from]
		if further, ok := table[to]; ok { // folding twice must equal folding once
			to = further
		}
		pairs = append(pairs, from, to)
	}
	if err := os.WriteFile("variants.txt", []byte(string(pairs)+"\n"), 0o644); err != nil {
		log.Fatal(err)
	}
}

func codePoint(field string) rune {
	n, err := strconv.ParseInt(strings.TrimPrefix(field, "U+"), 16, 32)
	if err != nil {
		log.Fatal(err)
	}
	return rune(n)
}
