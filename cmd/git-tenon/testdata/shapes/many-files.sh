git config feature.manyFiles true
git update-index --index-version 4
