package cloud

import (
	"crypto/rand"
	"encoding/hex"
	"regexp"
	"unicode/utf8"
)

// MaxText is the longest name, description or tag that Neutron takes, in characters.
const MaxText = 255

// TokenLength is how many characters a token adds to a description.
const TokenLength = len(" [holdfast:0123456789ab]")

var tokenPattern = regexp.MustCompile(` ?\[holdfast:[0-9a-f]{12}\]$`)

// WithToken appends a random token to a description, so that the object of one create request can be
// told from all others. A description that leaves no room is cut.
func WithToken(description string) string {
	var random [6]byte
	_, _ = rand.Read(random[:]) // never fails
	token := "[holdfast:" + hex.EncodeToString(random[:]) + "]"
	if description == "" {
		return token
	}
	if room := MaxText - TokenLength; utf8.RuneCountInString(description) > room {
		description = string([]rune(description)[:room])
	}
	return description + " " + token
}

// WithoutToken is the description as the user wrote it.
func WithoutToken(description string) string { return tokenPattern.ReplaceAllString(description, "") }

// HasToken reports whether Holdfast marked the description.
func HasToken(description string) bool { return tokenPattern.MatchString(description) }
