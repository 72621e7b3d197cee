package gitstate

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"strconv"
)

// stagedTree returns the tree that the index holds, if git has already written
// that tree and noted it in the index, as `git commit` does before it runs a hook.
// Otherwise it returns "", and git has to be asked.
//
// This is the one thing that we read from the index ourselves. Any git command
// first parses every entry, which for 100,000 files takes twice as long as all
// the rest of a hook.
func (r *Repo) stagedTree() ID {
	tree := indexTree(r.indexFile, len(r.emptyTree())/2)
	if tree == "" {
		return ""
	}
	if found, err := r.Stat(string(tree)); err != nil || found[0].Type != "tree" {
		return ""
	}
	return tree
}

func indexTree(indexFile string, hashSize int) ID {
	file, err := os.Open(indexFile)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	return cachedRoot(file, info.Size(), hashSize)
}

// cachedRoot finds the root of an index's cache tree; see gitformat-index(5).
// Extensions follow the entries and end at the checksum, so it is found from the
// end, without reading an entry.
func cachedRoot(index io.ReaderAt, size int64, hashSize int) ID {
	var header [12]byte
	if _, err := index.ReadAt(header[:], 0); err != nil || string(header[:4]) != "DIRC" {
		return ""
	}
	entries := strconv.FormatUint(uint64(binary.BigEndian.Uint32(header[8:])), 10)
	end := size - int64(hashSize)
	for span := int64(32 << 10); end > 0; span *= 4 {
		start := max(end-span, 0)
		tail := make([]byte, end-start)
		if _, err := index.ReadAt(tail, start); err != nil {
			return ""
		}
		if body, found := lastExtension(tail, "TREE"); found {
			// The root's record: no name, its entries (-1 once stale), its subtrees, its id.
			counts, id, _ := bytes.Cut(body, []byte("\n"))
			if !bytes.HasPrefix(counts, []byte("\x00"+entries+" ")) || len(id) < hashSize {
				return ""
			}
			return ID(hex.EncodeToString(id[:hashSize]))
		}
		if start == 0 {
			break
		}
	}
	return ""
}

// lastExtension believes a signature only where the sizes of the extensions
// from there on lead exactly to the end.
func lastExtension(tail []byte, signature string) (body []byte, found bool) {
	const head = 8 // a signature and a size
	for limit := len(tail); ; {
		if limit = bytes.LastIndex(tail[:limit], []byte(signature)); limit < 0 {
			return nil, false
		}
		at := int64(limit)
		for at+head <= int64(len(tail)) {
			at += head + int64(binary.BigEndian.Uint32(tail[at+4:]))
		}
		if at == int64(len(tail)) {
			return tail[limit+head:][:binary.BigEndian.Uint32(tail[limit+4:])], true
		}
	}
}
