package ovh

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/ini.v1"
)

// Files are the places of ovh.conf, the strongest first.
func Files() []string {
	files := []string{"ovh.conf"}
	if home, err := os.UserHomeDir(); err == nil {
		files = append(files, filepath.Join(home, ".ovh.conf"))
	}
	return append(files, "/etc/ovh.conf")
}

// confFile is one ovh.conf.
type confFile struct {
	path string
	*ini.File
}

// readFiles takes a file that is missing as empty.
func readFiles(paths []string) (files []confFile, _ error) {
	for _, path := range paths {
		file, err := ini.LoadSources(ini.LoadOptions{Loose: true, Insensitive: true, SpaceBeforeInlineComment: true}, path)
		if err != nil { // which is not passed on: it quotes the line, which may hold a secret
			return nil, unusable(Config{Source: path}, "something is neither a [section] nor a `key=value` line, or the file cannot be read as UTF-8")
		}
		files = append(files, confFile{path, file})
	}
	return files, nil
}

func (f confFile) value(section, key string) string { return f.Section(section).Key(key).String() }

func (f confFile) settings(section string) Config {
	return Settings(fmt.Sprintf("section [%s] of %s", section, f.path), func(key string) string { return f.value(section, key) })
}

// forEndpoint is the endpoint's section. The project may also be under [default], or be that of the ovhcloud command.
func (f confFile) forEndpoint(endpoint string) Config {
	c := f.settings(endpoint)
	c.Project = cmp.Or(c.Project, f.value("default", "project_id"), f.value("ovh-cli", "default_cloud_project"))
	return c
}

// misplaced explains credentials that are lacking, if a file has some under another section than the endpoint's.
func misplaced(files []confFile, endpoint string) error {
	for _, file := range files {
		for _, section := range file.SectionStrings() {
			if !strings.EqualFold(section, endpoint) && len(methodsIn(file.settings(section))) > 0 {
				return unusable(Config{Source: file.path}, "the keys are under [%s], but the endpoint is %s. Set the endpoint that they belong to, "+
					"with OVH_ENDPOINT or with `endpoint` under [default], and keep them under its [section]", section, endpoint)
			}
		}
	}
	return nil
}
