"""What the servers are set up with."""

NGINX = """\
daemon off;
worker_processes 1;
pid nginx.pid;
error_log logs/nginx-error.log warn;
events {{ worker_connections 512; }}
http {{
    log_format timed '$remote_addr - $remote_user [$time_local] "$request" $status '
                     '$body_bytes_sent "$http_referer" "$http_user_agent" $request_time';
    access_log logs/nginx-access.log timed;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    keepalive_timeout 65;
    server {{
        listen 127.0.0.1:{web};
        location /static/ {{ root .; }}
        location / {{
            proxy_pass http://127.0.0.1:{app};
            proxy_read_timeout 5s;
        }}
    }}
}}
"""

# Imported once, before the fork, so that a reload is quick even on a busy machine.
GUNICORN = "import flask, psycopg, redis\n"

POSTGRES = """
listen_addresses = '127.0.0.1'
port = {postgres}
unix_socket_directories = ''
max_connections = 30
shared_buffers = 16MB
fsync = off
log_line_prefix = '%m [%p] %q%u@%d '
log_min_duration_statement = 500
log_lock_waits = on
"""

SCHEMA = """
CREATE TABLE products (id serial PRIMARY KEY, name text, price integer);
CREATE TABLE orders (id serial PRIMARY KEY, total integer);
INSERT INTO products (name, price) SELECT 'product ' || n, n FROM generate_series(1, 40) n;
"""
