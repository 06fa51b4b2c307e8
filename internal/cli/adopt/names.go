package adopt

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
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

var anywhere = strings.NewReplacer(" "+cloud.AnyIPv4, "", " "+cloud.AnyIPv6, " ipv6")

// title is the text to name a resource by. An object without a name is told by its parent and what it does.
func (w writer) title(object cloud.Object) string {
	plain := func(o cloud.Object) string { return strings.TrimPrefix(inventory.Title(o), w.Defaults.Prefix) }
	title := plain(object)
	parent, found := w.Find(object.Parent())
	if !found || object.Base().Name.Value != "" {
		return title
	}
	for _, ref := range w.Uses(object) {
		if linked, visible := w.Find(ref); visible {
			title = strings.ReplaceAll(title, ref.ID, plain(linked))
		}
	}
	return plain(parent) + " " + anywhere.Replace(title)
}
