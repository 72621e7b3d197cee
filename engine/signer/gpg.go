package signer

import (
	"bytes"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"

	"git-tenon/engine/fault"
)

// parseGPGKeys reads any number of exported keys, one after the other.
func parseGPGKeys(file, content string) (openpgp.EntityList, error) {
	const begin = "-----BEGIN PGP PUBLIC KEY BLOCK-----"
	const hint = "add each key with: gpg --export --armor <email address> >> %s"
	var keys openpgp.EntityList
	for i, block := range strings.Split(content, begin)[1:] {
		more, err := openpgp.ReadArmoredKeyRing(strings.NewReader(begin + block))
		if err != nil {
			return nil, fault.New("invalid-file", "%s: cannot read key block %d: %w", file, i+1, err).WithHint(hint, file)
		}
		keys = append(keys, more...)
	}
	if len(keys) == 0 {
		return nil, fault.New("invalid-file", "%s holds no armored GPG public key", file).WithHint(hint, file)
	}
	return keys, nil
}

// gpgSigned checks the signature here rather than through gpg, which would
// consult the keyring of whoever runs it.
func (k *Keys) gpgSigned(payload, signature []byte, email string) bool {
	key, err := openpgp.CheckArmoredDetachedSignature(k.gpg, bytes.NewReader(payload), bytes.NewReader(signature), nil)
	if err != nil {
		return false
	}
	for _, identity := range key.Identities {
		if strings.EqualFold(identity.UserId.Email, email) && !identity.Revoked(time.Now()) {
			return true
		}
	}
	return false
}
