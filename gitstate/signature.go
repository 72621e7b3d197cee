package gitstate

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// ErrNoSSHKeygen means that SSH signatures cannot be checked here.
var ErrNoSSHKeygen = errors.New("ssh-keygen, which checks SSH signatures, is not on PATH")

// Signature splits a commit into what was signed and the armored signature,
// which is empty if there is none.
func (r *Repo) Signature(commit ID) (payload, signature []byte, err error) {
	object, err := r.require(commit, "commit")
	if err != nil {
		return nil, nil, err
	}
	header := []byte("gpgsig ")
	if r.sha256 {
		header = []byte("gpgsig-sha256 ")
	}
	var inSignature, inMessage bool
	for line := range bytes.Lines(object.Data) {
		inMessage = inMessage || line[0] == '\n'
		prefix := header
		if inSignature && line[0] == ' ' {
			prefix = line[:1]
		}
		if inSignature = !inMessage && bytes.HasPrefix(line, prefix); inSignature {
			signature = append(signature, line[len(prefix):]...)
		} else {
			payload = append(payload, line...)
		}
	}
	return payload, signature, nil
}

// VerifySSH reports whether a commit has a valid signature by a key in the given
// text of an allowed_signers file. None of the user's own settings has a say.
func (r *Repo) VerifySSH(commit ID, allowedSigners string) (bool, error) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		return false, ErrNoSSHKeygen
	}
	dir, err := os.MkdirTemp("", "tenon-signers-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	allowed, revoked := filepath.Join(dir, "allowed"), filepath.Join(dir, "revoked")
	if err := errors.Join(os.WriteFile(allowed, []byte(allowedSigners), 0o600), os.WriteFile(revoked, nil, 0o600)); err != nil {
		return false, err
	}
	_, err = r.git.run("-c", "gpg.ssh.program=ssh-keygen", "-c", "gpg.minTrustLevel=fully",
		"-c", "gpg.ssh.allowedSignersFile="+allowed, "-c", "gpg.ssh.revocationFile="+revoked, "verify-commit", string(commit))
	if exitedWith(err, 1) {
		return false, nil
	}
	return err == nil, err
}
