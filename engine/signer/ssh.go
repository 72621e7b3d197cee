package signer

import (
	"path"
	"strings"

	"golang.org/x/crypto/ssh"

	"git-tenon/engine/fault"
)

// allowedSigner is a line of an allowed_signers file. key has its options too,
// which ssh-keygen enforces.
type allowedSigner struct {
	principals []string
	key        string
}

func parseAllowedSigners(file, content string) ([]allowedSigner, error) {
	var signers []allowedSigner
	for i, line := range strings.Split(content, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		principals, key, _ := strings.Cut(strings.Replace(line, "\t", " ", 1), " ")
		if quoted, ok := strings.CutPrefix(line, `"`); ok {
			principals, key, _ = strings.Cut(quoted, `"`)
		}
		if _, _, _, _, err := ssh.ParseAuthorizedKey([]byte(key)); err != nil {
			return nil, fault.New("invalid-file", "%s:%d: this is not an email address followed by an SSH public key", file, i+1).
				WithHint("write each line as: ada@example.com ssh-ed25519 AAAA...")
		}
		signers = append(signers, allowedSigner{principals: strings.Split(principals, ","), key: strings.TrimSpace(key)})
	}
	return signers, nil
}

// sshKeysOf gives an allowed_signers file with only one person's keys. git asks
// whether anyone in the file signed, so this is what ties a signature to its actor.
func (k *Keys) sshKeysOf(email string) string {
	if strings.ContainsAny(email, "*?!,#\" \t\r\n") {
		return "" // it would be a pattern, or more than one field
	}
	var file strings.Builder
	for _, signer := range k.ssh {
		if Matches(signer.principals, email) {
			file.WriteString(email + " " + signer.key + "\n")
		}
	}
	return file.String()
}

// Matches reports whether an address is among patterns as OpenSSH writes them:
// with * and ?, and with ! before an exception. Case is ignored.
func Matches(patterns []string, email string) bool {
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`)
	matched := false
	for _, pattern := range patterns {
		pattern, except := strings.CutPrefix(pattern, "!")
		if ok, _ := path.Match(literal.Replace(strings.ToLower(pattern)), strings.ToLower(email)); ok { // nothing is left to be malformed
			if except {
				return false
			}
			matched = true
		}
	}
	return matched
}
