package testbed

import (
	"fmt"
	"strings"
)

// Imports is an import block for each address.
func Imports(ids map[string]string) string {
	var blocks strings.Builder
	for address, id := range ids {
		fmt.Fprintf(&blocks, "import {\n to = %s\n id = %q\n}\n", address, id)
	}
	return blocks.String()
}

// Spellings has, by address, every ID that must import an object.
type Spellings map[string][]string

// Rounds are as few sets of IDs as try every spelling. An address with fewer spellings repeats them.
func (s Spellings) Rounds() []map[string]string {
	most := 0
	for _, ids := range s {
		most = max(most, len(ids))
	}
	rounds := make([]map[string]string, most)
	for i := range rounds {
		rounds[i] = map[string]string{}
		for address, ids := range s {
			rounds[i][address] = ids[i%len(ids)]
		}
	}
	return rounds
}
