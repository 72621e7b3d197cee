export LC_ALL=C.UTF-8 LANGUAGE=de
echo "LC_ALL=$LC_ALL"
echo "LANGUAGE=$LANGUAGE"
git status | grep -q 'Auf Branch' || [ "${CI:-}" != true ]
