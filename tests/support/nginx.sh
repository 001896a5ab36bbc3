#!/usr/bin/env bash
# nginx.sh FOLDER [MORE]: starts nginx, unprivileged, on a free port of loopback, with the block that the manual gives and
# any more configuration. Prints the port and the process. Objects go under FOLDER/data and requests to FOLDER/requests.
set -euo pipefail
folder=$1 as=()
# shellcheck disable=SC2016 # these are Markdown's fences
block=$(sed -n '/^```nginx/,/^```$/{/```/!p}' "$(dirname "$0")/../../docs/shared-cache.md")
mkdir -p "$folder/data"
if ((EUID == 0)); then
  chown -R nobody "$folder"
  as=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi
for _ in {1..20}; do
  port=$((20000 + RANDOM % 10000))
  cat >"$folder/nginx.conf" <<CONF
pid pid;
events {}
http {
  log_format brief '\$request_method \$uri \$status \$body_bytes_sent \$http_authorization';
  access_log requests brief;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  server {
    listen 127.0.0.1:$port;
    ${block//\/var\/cache\/gmm/data}
    ${2:-}
  }
}
CONF
  if PATH=$PATH:/usr/sbin "${as[@]}" nginx -p "$folder" -c nginx.conf -e errors </dev/null >"$folder/start" 2>&1; then
    until [[ -s $folder/pid ]]; do sleep 0.01; done
    echo "$port $(<"$folder/pid")"
    exit
  fi
done
cat "$folder/start" >&2
exit 1
