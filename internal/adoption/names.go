package adoption

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// names are the addresses in use.
type names map[string]bool

var (
	accents    = regexp.MustCompile(`\p{Mn}`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// claim makes a free resource name out of any text.
func (n names) claim(typeName, text string) string {
	const longest = 60
	base := separators.ReplaceAllString(strings.ToLower(accents.ReplaceAllString(norm.NFD.String(text), "")), "_")
	base = strings.Trim(base[:min(len(base), longest)], "_")
	if base == "" || base[0] <= '9' {
		base = strings.TrimSuffix(typeName[strings.LastIndex(typeName, "_")+1:]+"_"+base, "_")
	}
	name := base
	for i := 2; n[typeName+"."+name]; i++ {
		name = fmt.Sprintf("%s_%d", base, i)
	}
	n[typeName+"."+name] = true
	return name
}
