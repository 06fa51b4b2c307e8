package fakecloud

import (
	"net/http"
	"slices"
	"strings"
)

// ActionHeader names, in each reply, the IAM action that the request needed. OVHcloud sends no such header.
const ActionHeader = "X-Standin-Iam-Action"

// iamAction spells a route's action as OVHcloud's schemas do: the path's fixed words after the project, and a verb.
func iamAction(r *http.Request) string {
	_, path, inProject := strings.Cut(r.Pattern, "/project")
	if !inProject {
		return ""
	}
	words := slices.DeleteFunc(strings.Split(path, "/"), func(word string) bool { return word == "" || word[0] == '{' || word == "compute" })
	if !strings.HasSuffix(path, "/expose") && !strings.HasSuffix(path, "/detach") {
		words = append(words, map[string]string{http.MethodGet: "get", http.MethodPost: "create", http.MethodPut: "edit", http.MethodDelete: "delete"}[r.Method])
	}
	return "publicCloudProject:apiovh:" + strings.Join(words, "/")
}
