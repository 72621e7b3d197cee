// Package signer owns the question "did this person sign this commit?", asked of
// the keys that a project names and of no others. It imports gitstate, fault, text
// and yamlfile.
package signer

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
	"git-tenon/gitstate"
)

// Keys are the public keys that a project trusts, each for certain people.
type Keys struct {
	ssh []allowedSigner
	gpg openpgp.EntityList
}

// Load reads an allowed_signers file and a file of GPG keys. Either path may be
// empty, and if both are, there are no Keys.
func Load(project fs.FS, allowedSigners, gpgKeys string) (*Keys, error) {
	if allowedSigners == "" && gpgKeys == "" {
		return nil, nil
	}
	ssh, err := read(project, allowedSigners)
	if err != nil {
		return nil, err
	}
	gpg, err := read(project, gpgKeys)
	if err != nil {
		return nil, err
	}
	keys := &Keys{}
	if keys.ssh, err = parseAllowedSigners(allowedSigners, ssh); err != nil {
		return nil, err
	}
	if gpgKeys != "" {
		keys.gpg, err = parseGPGKeys(gpgKeys, gpg)
	}
	return keys, err
}

func read(project fs.FS, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	data, err := yamlfile.ReadFS(project, path, path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fault.New("invalid-file", "the policy names the signers in %s, and there is no such file", path).
			WithHint("commit it beside the policy, or correct the path")
	}
	return text.Plain(string(data)), err
}

// Objection says why a commit is not proved to be signed by the owner of an
// email address, or is "" if it is.
func (k *Keys) Objection(repo *gitstate.Repo, commit gitstate.ID, email string) (string, error) {
	payload, signature, err := repo.Signature(commit)
	var valid bool
	switch {
	case err != nil:
		return "", err
	case len(signature) == 0:
		return "it is not signed", nil
	case bytes.HasPrefix(signature, []byte("-----BEGIN SSH SIGNATURE-----")):
		if allowed := k.sshKeysOf(email); allowed != "" {
			valid, err = repo.VerifySSH(commit, allowed)
		}
	default:
		valid = k.gpgSigned(payload, signature, email)
	}
	if valid || err != nil {
		return "", err
	}
	return "it has no valid signature by a key that the policy lists for " + email, nil
}

// Email returns the address in "Name <address>".
func Email(actor string) string {
	return strings.TrimSuffix(actor[strings.LastIndexByte(actor, '<')+1:], ">")
}
