# shellcheck shell=sh
# For the shell tests of TLS, after lib.sh.
# shellcheck disable=SC2034,SC2154 # it shares its variables with lib.sh and the tests

# make_certificate NAME [HOSTS]: NAME.crt and NAME.key in $scratch, by the manual's command.
make_certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=gridfire \
        -addext "subjectAltName=${2:-DNS:localhost,IP:127.0.0.1}" -addext basicConstraints=CA:FALSE \
        -keyout "$scratch/$1.key" -out "$scratch/$1.crt" 2>/dev/null
}

# start_tls_server [OPTION...]: GRIDFIRE_PORT is its TLS port, and $plain_port the other. Its
# certificate is $ca.
# shellcheck disable=SC2120 # the options are optional
start_tls_server() {
    ca=$scratch/server.crt
    [ -e "$ca" ] || make_certificate server
    start_server --tls-port 0 --tls-cert "$ca" --tls-key "$scratch/server.key" "$@"
    plain_port=$GRIDFIRE_PORT
    GRIDFIRE_PORT=$(sed -n 's/^listening for TLS on .*://p' "$scratch/log" | head -n 1)
}
