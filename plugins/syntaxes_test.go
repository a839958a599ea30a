package plugins_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// samplesBySyntax has, for each way in which secrets travel, what must go and what must stay. PW
// stands for a password and HEX for a key without a known form.
var samplesBySyntax = map[string][]string{
	"environment and shell": {
		"DB_PASSWORD=«password:Xk9(mQ2vLp7w»", "DB_PASSWORD=«password:correct.horse.battery»", "DB_PASSWORD=«password:a;b=c&dd=e»\nPORT=1",
		"DB_PASSWORD_PROD=«password:PW»", "DB_PASSWORD_EU=«password:swordfish»", "API_KEY_PROD=«api-key:HEX»", "PGPASSWORD=«password:PW» psql",
		"AZURE_OPENAI_KEY=«access-token:HEX»", "SECRET_KEY_BASE=«secret:HEX»", "ENCRYPTION_KEY=«secret:HEX»", "MYSQL_PWD=«password:swordfish»",
		"export SMTP_PASS='«password:two words»'", "GITHUB_TOKEN=«access-token:abc123def»", `$env:API_KEY = "«api-key:PW»"`,
		"ENV DB_PASSWORD «password:swordfish»", "set -x API_KEY «api-key:abcdef»", `setx API_KEY "«api-key:abcdef»"`,
		"+DB_PASSWORD=«password:$uperman»", "# OLD_PASSWORD=«password:Summer(2024)»", "POSTGRES_PASSWORD=«password:postgres»",
		`docker run -e "DB_PASSWORD=«password:PW»" app`, "//registry.example.org/:_authToken=«access-token:HEX»",
		`DB_PASSWORD=«password:a1\ b»`, "STRIPE_SK=«api-key:HEX»", "PWD=/home/ana/work", "OLDPWD=/tmp", "DB_PASSWORD=", "DB_PASSWORD=\nDB_PORT=5432", "DB_PASSWORD=$DB_PASSWORD", "API_KEY=<your-api-key>",
		"DB_PASSWORD=$(cat /run/secret)", "DB_PASSWORD_FILE=/run/secrets/db", "PASSWORD_MIN_LENGTH=12", "SECRET_NAME=prod-db-1",
		"GOOGLE_APPLICATION_CREDENTIALS=/keys/app.json", "MAX_TOKENS=4096", "TOKEN_URL=https://example.com/oauth2/token", "CACHE_KEY=HEX",
	},
	"terminal": {
		"\x1b[32m«api-key:sk-" + noise + "»\x1b[0m", "\x1b[01;31m\x1b[K«aws-key:AKIA" + "IOSFODNN7EXAMPLE»\x1b[m", "\x1b[1m«card:4111111111111111»",
		"\x1b[01;31m\x1b[KDB_PASSWORD\x1b[m\x1b[K=«password:PW»", `'\x1b[1m«github-token:ghp_` + noise + `»'`, `\033[1m«api-key:sk-` + noise + "»",
		"\x1b[38;5;208m«email:ana@example.org»\x1b[0m", "[32m«api-key:sk-" + noise + "»[0m", "\x1b[34mpassword\x1b[0m: \x1b[32m«password:PW»\x1b[0m",
		"\x1b[32mPASS\x1b[0m tests/test_1.py", "rate(errors[5m])", "PASS: TestLogin2 (0.01s)", "--- PASS: TestKeys (0.00s)",
	},
	"disguised": {
		"«email:ana＠example.org»", "«email:ana&#64;example.org»", "«email:ana&#x40;example&period;org»", "«email:ana&commat;example.org»",
		"«email:ana%2540example.org»", "«email:ana@exam\u200bple.org»", "卡号«card:４１１１１１１１１１１１１１１１»",
		"{&quot;password&quot;:&quot;«password:abc»&quot;}", "next=%2Flogin%3Fpassword%3D«password:PW»%26a%3D1",
		"«email:ana [at] example [dot] org»", "rows(at).filter(x)", "100%25 of R&amp;D", "５０％ ＯＦＦ",
	},
	"YAML": {
		"db:\n  password: «password:super_secret_pw»\n", "password: «password:PW» # rotate", "password: '«password:it''s»'",
		"password: |\n  «password:PW\n  more»\nuser: ana", "a:\n  client_secret: >-\n    «secret:PW»\n  b: c", "password:\n  «password:PW»\n",
		"passphrase: «password:correct horse battery staple»\nuser: ana", "POSTGRES_PASSWORD: «password:example»", `"password": «password:PW»`,
		"env:\n- name: DB_PASSWORD\n  value: «password:PW»\n- name: HOST\n  value: db1", "- name: \"API_KEY\"\n  value: \"«api-key:abc»\"",
		"- {name: DB_PASSWORD, value: «password:PW»}", "{user: ana, password: «password:PW», port: 1}", "token: «access-token:HEX»",
		"kind: Secret\nmetadata:\n  name: db\ndata:\n  url: «secret:cG9zdGdyZXM=»\n  a.b: «secret:YWJj»\n---\nkind: ConfigMap\ndata:\n  a: plain",
		"- value: «password:abc»\n  name: DB_PASSWORD", "secrets:\n  db: «secret:PW»\n  name: main-1\nport: a1b2c3", "password: !!str «password:PW»",
		"apiVersion: v1\ndata:\n  url: «secret:cG9zdGdyZXM=»\nkind: Secret\n",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-1\n      key: password", "secretName: tls-cert-2",
		"password: ${{ secrets.DB }}", "password: \"{{ vault_password }}\"", "password: !Ref DbPassword", "secrets:\n  - db_password\n",
		"password:\n  type: string", "Args:\n    password: The user's password.", "password: the one that you chose",
	},
	"JSON": {
		`{"password_confirmation":"«password:PW»","SecretString":"«secret:PW»","pwd":"«password:PW»","pass":"«password:swordfish»"}`,
		`{"pin":"«password:4829»","otp":"«password:482913»","cvv":"«card:737»","newPassword":"«password:two words»"}`,
		`{"headers":{"Ocp-Apim-Subscription-Key":"«api-key:HEX»"},"cookies":{"sessionid":"«secret:HEX»","theme":"dark"}}`,
		`{"auth":"«access-token:HEX»","key":"«access-token:HEX»","signature":"«access-token:sig-4f2a9»"}`,
		`{"secrets":{"db":"«secret:swordfish»"},"credentials":{"username":"ana","pw":"«password:PW»"}}`,
		`{"selector":"#password","value":"«password:abc»"}`, `{"element":"Password field","ref":"e1","text":"«password:PW»"}`,
		`{"_auth_prefix_vaf_app_id":"«secret:abc»"}`, `{"email":"«email:ana@localhost»","phone":"«phone:555 0173»"}`,
		`{"email":{"subject":"Refund","body":"Your parcel is at Leeds"}}`, `{"draft_email":"Dear Bob, your parcel is at Leeds."}`,
		`{"phone":{"model":"Pixel 9","price":799,"sku":"12345678"}}`, `{"signature":"def add(a: int) -> int"}`, `{"signature":"add(int,int)"}`,
		`{"prior_authorization":{"status":"denied","reason":"not covered","number":"PA-2291"}}`, `{"label":"email","value":0.93}`,
		`{"authorization":{"code":"A1B2C3"},"pin":{"zip":"94107"},"tokenAddress":"HEX"}`,
		`{"label":"iban","value":0.9312}`, `{"tools":{"send_email":{"description":"Sends a mail"}}}`, `{"cookie":"Chocolate chip, 12 pieces"}`,
		`{"authorization":"approved","credentials":"MD, PhD"}`, `{"pwd":"/home/ana","pass":"true","boarding_pass":"BP-1234X","pin":17}`,
		`{"password_policy":{"min_length":12},"password_changed_at":"2024-05-15","secret_santa":"Bob","api_key_id":"key_01HZX"}`,
		`{"errors":{"password":["This field is required."]}}`, `{"forgot_password":"Click here"}`, `{"idempotency_key":"HEX","key":"ORD-1234"}`,
		`{"key":"reports/2024/05/summary_v2.pdf"}`, `{"key":"3f2a9c1e-8b4d-4c6a-9e1f-0a2b3c4d5e6f"}`, `{"name":"reset_password","text":"Done"}`,
		`{"user_api_key_alias":"team-7","user_api_key_hash":"HEX"}`, `{"passengers":[{"first_name":"Ana2"}],"author":"HEX"}`,
	},
	"TOML, INI and Terraform": {
		"[db]\npassword = «password:swordfish»\n", "spring.datasource.password=«password:my_secret»", `api_key = """«api-key:abc»"""`,
		`api_keys = ["«api-key:abc»", "«api-key:def»"]`, "requirepass «password:PW»", "machine example.org login ana password «password:swordfish»",
		"variable \"db_password\" {\n  default = \"«password:abc»\"\n}", "name = \"API_KEY\"\nvalue = \"«api-key:abc»\"",
		"db.example.org:5432:shop:app:«url-password:PW»",
		"password = var.db_password", "password_encryption = scram-sha-256", "PasswordAuthentication no", `primary_key = "order_id"`,
	},
	"XML": {
		"<db:Password Type=\"text\">«password:PW»</db:Password>", "<apiKey>\n  «api-key:abc»\n</apiKey>", "<secret><![CDATA[«secret:a<b»]]></secret>",
		`<add key="ApiKey" value="«api-key:abc»"/>`, `<user name="ana" password="«password:abc»"/>`, `<entry key="db.password">«password:PW»</entry>`,
		"<name>db.password</name>\n<value>«password:abc»</value>", "<key>API_KEY</key><string>«api-key:abc»</string>",
		`<input name="password" type="text" value="«password:abc»">`,
		"<password>${env.PASSWORD}</password>", `<label for="password">Password</label>`, `<input type="password" name="password" id="pw1">`,
		"usage: login <user> <password> <host>", "<password></password>", `<a href="/reset-password">Reset2</a>`, "<b>Password:</b> <i>x</i>",
	},
	"headers": {
		"X-Auth-Token: «access-token:PW»", "PRIVATE-TOKEN: «access-token:HEX»", "Authorization: «bearer-token:HEX»", "Authorization: SSWS «bearer-token:HEX»",
		`curl -H "api-key: «api-key:HEX»" https://example.com`, `{"Authorization":"«bearer-token:Basic YW5hOng=»","Cookie":"«secret:a=b; c=d»"}`,
		`["Authorization","«bearer-token:PW»","Accept","text/html"]`, `["Host","a1.example.org","X-Api-Key","«api-key:HEX»"]`,
		`['Host', 'x', 'Authorization', '«bearer-token:Bearer abc»']`, `req.setHeader("X-Api-Key", "«api-key:HEX»")`,
		"Content-Disposition: form-data; name=\"password\"\r\n\r\n«password:abc»\r\n--x",
		"Idempotency-Key: HEX", "Access-Control-Allow-Credentials: true", `["password","password2","address1"]`, `{"Authorization":"Bearer {token}"}`,
		"Authorization: required for all routes", `["id","token","created_at"]`,
	},
	"URLs and connection strings": {
		"https://api.example.com/v1?q=x&key=«access-token:HEX»&n=1", "postgres://«url-password:app:ab/PW»@db/x", "app:«url-password:PW»@tcp(db:3306)/shop",
		"amqp://«url-password:a:b1»@h1,amqp://«url-password:c:d2»@h2/v", "postgres://«url-password:a:p@ss/1»@db/x", "https://«url-password:HEX»@example.com/r.git",
		"jdbc:mysql://db/x?user=a&password=«password:abc»&ssl=true", "jdbc:oracle:thin:scott/«url-password:tiger»@db:1521/x",
		"Server=db;User Id=sa;Password=«password:a&b;1»;Initial Catalog=x", "DRIVER=x;UID=a;PWD=«password:PW»;DATABASE=b",
		"AccountName=a;AccountKey=«access-token:" + noise + "+/==»;EndpointSuffix=x", "host=db user=app password=«password:swordfish» dbname=x",
		"https://example.com/?key=price&page=2", "http://[::1]:80/a@b", "http://host:port/@scope", "https://example.com/?page_token=HEX",
	},
	"SQL": {
		"CREATE USER app WITH PASSWORD '«password:two words»';", "alter role app password '«password:abc»'", "ALTER USER a IDENTIFIED BY «password:tiger»;",
		"CREATE USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '«password:abc»';", "CREATE LOGIN a WITH PASSWORD = N'«password:abc»'",
		"SET PASSWORD FOR a = PASSWORD('«password:abc»')", "UPDATE users SET password = '«password:abc»' WHERE id = 1",
		"INSERT INTO users (name, password, at) VALUES ('ana', '«password:a,b»', now()), ('bo', '«password:c»', now());",
		"password VARCHAR(255) NOT NULL,", "SELECT id, password FROM users", "WHERE password = ?", "WHERE password = :password", "SET password = $1",
		"INSERT INTO users (name, password) VALUES (%s, %s)", "The suspect was identified by witnesses.", "id INT PRIMARY KEY AUTO_INCREMENT",
	},
	"tables": {
		"user,password\nana,«password:PW»\nbo,«password:123456»", "| user | password |\n|---|---|\n| ana1 | «password:PW» |",
		" id | password | role\n----+----------+-----\n  1 | «password:PW» | admin2\n(1 row)",
		"user,password_hint\nana,pet1234", "| field | password |\n|---|---|\n| type | string |", "name, password\nand then, step2 follows",
	},
	"tables in JSON": {
		`{"columns":["user","password"],"rows":[["a","«password:hunter2»"],["b","«password:swordfish»"],["c",null]]}`,
		`{"rows":[[1,"«password:password123»","x"],[2,"«password:abc»","y"]],"columns":["id","password","note"]}`,
		`{"values":[["Name","API key","SSN"],["Ana","«api-key:abc»","«ssn:123-45-6789»"]]}`,
		`[["password","user","city"],["«password:hunter2»","bo","Leeds"]]`,
		`{'columns': ['at', 'n', 'password'], 'rows': [(date(2024, 5, 15), 1e+20, '«password:abc»')]}`,
		`{"meta":[{"name":"id","type":"UInt8"},{"name":"client_secret","type":"String"}],"data":[[1,"«secret:abc»"],[2,"«secret:def»"]]}`,
		`{"manifest":{"schema":{"columns":[{"name":"user"},{"name":"password"}]}},"result":{"data_array":[["a","«password:abc»"]]}}`,
		`{"schema":{"fields":[{"name":"user"},{"name":"password"}]},"rows":[{"f":[{"v":"a"},{"v":"«password:abc»"}]}]}`,
		`{"columnMetadata":[{"name":"user"},{"name":"password"}],"records":[[{"stringValue":"a"},{"stringValue":"«password:abc»"}]]}`,
		`{"columns":["user","password"],"values":["a","«password:abc»"]}`,
		`[{"rows":[["a","Leeds"]],"columns":["user","city"]},{"rows":[["a","«password:abc»"]],"columns":["user","password"]}]`,
		"It returned:\n```json\n{\n \"columns\": [\"user\", \"password\"],\n \"rows\": [\n  [\"a\", \"«password:abc»\"]\n ]\n}\n```",
		`{'columns': ['user', 'password', 'city'], 'rows': [('a', '«password:abc»', 'Leeds'), ('b', '«password:cut sho»`,
		`pd.DataFrame([['a', '«password:abc»']], columns=['user', 'password'])`,
		`{"columns":["user","password"],"data":[{"user":"a","city":"Leeds"},{"user":"b","city":"York"}]}`,
		`{"columns":["user","password_changed_at","token"],"rows":[["a","2024-05-15","parcel"]]}`,
		`{"headers":[["Host","Leeds"],["X-Api-Key","«api-key:abc»"]]}`, `{"description":[["id",23],["password",25]]}`,
		`{"columns":["user","password"],"shape":[[100,200,300]]}`, `{"required":["user","password"],"pairs":[["a","Leeds"]]}`,
		`ok = (v.get("secret") == a and v.get("other") == b)`,
		`[["human","I forgot my password"],["ai","Sorry to hear that"],["human","What now"]]`,
		`[["user","reset password"],["assistant","Gladly"]]`,
		`[('users','password_hash','text'),('users','created_at','timestamp')]`,
		`[["The Secret","Rhonda Byrne","book"],["Dune","Frank Herbert","book"]]`,
		`[["user","password"],["user","«password:abc»"],["system","«password:def»"]]`,
		`{"columns":["user","password"],"rows":[["ana","«password:hunter2x»"]],"primary_keys":["id","org"]}`,
		`{"headers":[{"name":"Accept","value":"text/html"},{"name":"X-Api-Key","value":"«api-key:abc»"}],` +
			`"body":{"messages":[["human","What is the weather"],["assistant","It is sunny"]]}}`,
		`{"values":[["user","password","notes"],["ana","«password:hunter2x»"]]}`,
		`[["#","user","password"],["1","ana","«password:hunter2x»"]]`,
		`[["Name","Date of last login","Password"],["ana","today","«password:hunter2x»"]]`,
		`[["The account","Your password"],["ana","«password:hunter2x»"]]`,
		`{"headers":[{"name":"user"},{"name":"password"}],"rows":[["ana","«password:hunter2x»"]]}`,
		`[["Name","Password","2FA"],["ana","«password:hunter2x»","yes"]]`,
		`[["Ana","Forgot password"],["Bo","Late parcel"]]`,
	},
	"Kubernetes Secrets": {
		`{"apiVersion":"v1","data":{"url":"«secret:cG9zdGdyZXM=»","username":"«secret:YQ==»"},"kind":"Secret","metadata":{"name":"db"}}`,
		`{"kind":"Secret","metadata":{"name":"db","labels":{"a":"b"}},"stringData":{"tls.crt":"«secret:two words»"}}`,
		`{"kind":"SecretList","items":[{"metadata":{"name":"db"},"data":{"url":"«secret:YWJj»"},"type":"helm.sh/release.v1"}]}`,
		`{"items":[{"data":{"url":"«secret:YWJj»"},"kind":"Secret"},{"data":{"url":"plain"},"kind":"ConfigMap"}],"kind":"List"}`,
		`{"data":{".dockercfg":"«secret:YWJj»"},"type":"kubernetes.io/dockercfg"}`,
		"{'api_version': 'v1',\n 'data': {'url': '«secret:YWJj»'},\n 'kind': None,\n 'type': 'Opaque'}",
		"Here's what it holds:\n{\n  \"data\": {\n    \"url\": \"«secret:YWJj»\"\n  },\n  \"kind\": \"Secret\"\n}",
		`{"kind":"Secret","data":{"url":"«secret:cut sho»`,
		"items:\n- apiVersion: v1\n  data:\n    a: plain\n  kind: ConfigMap\n- apiVersion: v1\n  data:\n    url: «secret:YWJj»\n  immutable: true\n  kind: Secret\n",
		"objects:\r\n  - kind: Secret\r\n    stringData:\r\n      url: «secret:abc»\r\n    type: Opaque\r\n",
		`{"kind":"Secret","stringData":{"url":"${DATABASE_URL}"}}`, `{"kind":"ConfigMap","data":{"url":"plain","note":"Secret"}}`,
		`{"data":{"ref":{"kind":"Secret","name":"db"},"city":"Leeds"}}`,
	},
	"lists of arguments": {
		`["mysql","-u","root","-p«password:PW»","shop"]`, `["sshpass","-p","«password:two words»","ssh","h"]`,
		`["/usr/bin/curl","-u","ana:«password:PW»","https://example.com"]`, `{"argv":["docker","login","-u","ana","-p","«password:a\"b1»"]}`,
		`{"command":"redis-cli","args":["-h","db","-a","«password:PW»"]}`, `{"args":["-p«password:PW»"],"command":["mysql"]}`,
		`subprocess.run(['mysqldump', '-u', user, '-p«password:PW»'], check=True)`, `exec.Command("sshpass", "-p", "«password:abc»")`,
		`["--password","«password:abc»"]`, `["mysql","-p«password:two words»"]`, `["--password=«password:PW»"]`, `["tool","--token","«access-token:HEX»"]`,
		"args:\n  - --password\n  - «password:swordfish»\n  - --port\n  - 80", "- \"--api-key\"\n- \"«api-key:abc»\"",
		"- --password\n- --verbose", "- --password\n- Any other option", `["mkdir","-p","build2"]`, `["docker","run","-p","8080:80","mysql"]`,
		`{"command":["docker","login"],"args":["-p","«password:hunter2x»"]}`,
		`{"args":["-uroot","-p«password:hunter2x»"],"cwd":"/","command":"mysql"}`,
		"pg_dump --no-password shop", `["mysql","--skip-password","shop"]`,
		`["OPENAI_API_KEY","S3_BUCKET"]`, `["DB_PASSWORD","AUTH0_DOMAIN","PORT"]`,
		`subprocess.run(['sshpass', '-p', password, 'ssh'])`, `["mysql","-u","root","-p","shop"]`,
	},
	"values of several lines": {
		"PASSWORD=\"«password:first\nsecond line\nthird»\"\nPORT=\"1\"", "secret: '«secret:one\n  it''s two»'\nuser: 'ana'",
		"const apiKey = `«api-key:one\ntwo»`;", "token = \"«access-token:HEX»\n  «access-token:HEX»\"", "pwd=\"«password:one1»\n«password:two»\"",
		"{'secrets': ['«secret:one\ntwo»', '«secret:three»']}", "secret = \"«secret:one»\" +\n  \"«secret:two»\";\nname = \"ana\"",
		"$password = <<<EOT\n«password:hunter2x»\nEOT;\nordinary", "password = <<-EOF1 \n«password:one»\nEOF1",
		"login(password: <<~PW)\n«password:hunter2x»\nPW\nordinary",
		"password = <<EOT\n«password:one\ntwo»\nEOT\nuser = 1", "PASSWORD=\"«password:left open»\nUSER=\"ana\"",
		"print(\"Password: \" + name)\nprint(\"done \", 1)", "p = input('Enter password: ')\nq = input(' ')",
	},
	"command lines": {
		"tool --api-key «api-key:HEX»", "tool --token=«access-token:HEX» -v", "tool --db-password '«password:a b»'", "mysql -u root -p«password:PW» shop",
		"sshpass -p '«password:abc»' ssh h", "docker login -u ana -p «password:PW»", "redis-cli -h db -a «password:PW» ping", "sqlcmd -U sa -P «password:PW»",
		"openssl enc -pass pass:«password:abc»", "echo «password:PW» | docker login --password-stdin", "keytool -storepass «password:changeit»",
		"aws configure set aws_secret_access_key «secret:HEX»", "kubectl create secret generic db --from-literal=password=«password:PW»",
		"aws ssm put-parameter --name /db/password --value «password:PW»", "ParameterKey=DbPassword,ParameterValue=«password:PW»",
		`["mysql","--password","«password:swordfish»","--port","3306"]`, `run(['tool', '--api-key', '«api-key:abcdef»'])`,
		"mysql -u root -p shop", "mysql -P3306 -h db", "mkdir -p build2", "docker run -p 8080:80 mysql", "tool --password --verbose",
		"Use --password to set it", "  --password PASSWORD  the password", "docker login --password-stdin registry1", `secret "db-creds" not found`,
	},
	"source code": {
		`api_key: str = "«api-key:abc»"`, `const apiKey: string = '«api-key:abc»';`, `var password string = "«password:abc»"`, "secret := `«secret:abc»`",
		`const API_KEY: &str = "«api-key:abc»";`, `char password[] = "«password:abc»";`, `#define WIFI_PASSWORD "«password:abc»"`,
		`'password'=>'«password:abc»'`, `os.environ["OPENAI_API_KEY"] = "«api-key:abc»"`, `os.getenv("DB_PASSWORD", "«password:PW»")`,
		`ds.setPassword("«password:abc»");`, `if password == "«password:PW»":`, `get(u, auth=("ana", "«password:abc»"))`,
		`page.getByLabel('Password').fill('«password:abc»')`, `page.fill("#password", "«password:PW»")`, `env.JWT_SECRET || '«secret:PW»'`, `key = b"«access-token:HEX»"`,
		`fetch(u, {credentials: "include"})`, "password = request.json['password']", "const { password } = req.body;", "password: hashedPassword,\n",
		"{\n  password: hashed\n}", "password: Optional[str] = None", "password: SecretStr\n", "API_KEY=os.getenv('API_KEY')", "password = new_password",
		"password: &str,", "this.password = password;", "sorted(rows, key=lambda r: r[1])", "if (password === confirm2) {", `get_secret("prod/db1")`,
		`password = input("Enter password: ")`, `log("password: %s", p)`, "def login(user, password):\n    return check2(user)\n", `PASSWORD_LABEL = "Password"`,
		"password: z.string(),", "password: t.Any = None", "secret = gen_salt(20)", "self.password = given", `RESET_PASSWORD = "RESET_PASSWORD"`,
		`print(f"password={password!r}")`, `wait for the "Password:" prompt, then "send"`, "tokens[id_token] = (a, b)",
	},
	"Python's reprs": {
		"[{'metadata': {'user_api_key': '«api-key:HEX»'}}]", "Settings(api_key=SecretStr('«api-key:abc»'), port=1)", "{'pin': «password:4829», 'n': 1}",
		"V1EnvVar(name='DB_PASSWORD', value='«password:abc»')", "{'cookies': {'sid': '«secret:HEX»', 'theme': 'dark'}}",
		"environ({'HOME': '/root', 'GITLAB_TOKEN': '«access-token:HEX»'})",
		"Settings(api_key=SecretStr('**********'))", "{'password': None, 'token': 'the'}", "{'email': {'subject': 'Refund'}}", "KeyError: 'password'",
	},
	"sentences": {
		"My API key is «api-key:HEX».", "password: the new password is «password:hunter2»", "The password for the admin account is «password:PW»", "I changed my password to «password:PW».",
		"login ana, password «password:PW»", `the password is "«password:swordfish»"`, "my PIN is «password:4821»", "exp 12/27 CVV «card:737»",
		"Secret Access Key: «access-token:HEX»", "| password | «password:PW» |", "Mein Passwort ist «password:PW»", "我的密码是«password:PW»，谢谢",
		"mon mot de passe : «password:PW»", "Your verification code is «password:482913».", "use the token «access-token:HEX»",
		"a password of 12-characters", "store the password sha256 hash", "The key is consistency.", "Public key: HEX", "the secretary is Ana2000",
		"I forgot my password yesterday.", "Connect pin 13 to ground", "Authorization for 2024-05-15", "The secret to 10x growth",
	},
	"phone numbers and cards": {
		"No one is answering at «phone:202-555-0173»", "stop sending texts to «phone:0612 34 56 78»", "Phone:\n«phone:71-33-52-20»", "call me on «phone:9472 7910»?",
		"Fax: «phone:(602)272-9780x12»", "«phone:416 60 030» office\n", "I lost my card «card:501800000009»", "cc «card:180000000000002»", `{"card":"«card:501800000009»"}`,
		"messages to 123456789012", "calls to 10.20.30.140", "phone 2019-2024", "reach 1 000 000 users", "called on 2024-05-15", "parcel 501800000009",
		"card added at 1715789012348",
	},
}

var fillIn = strings.NewReplacer("PWD", "PWD", "PW", "Tr0ub4dor9x", "HEX", "9f86d081884c7d659a2feaa0c55ad015")

func TestSecretsGoAndOrdinaryTextStaysInEverySyntax(t *testing.T) {
	set := standard(t, "{}").Snapshot()
	for syntax, samples := range samplesBySyntax {
		t.Run(syntax, func(t *testing.T) {
			require.True(t, slices.ContainsFunc(samples, marked.MatchString), "no true sample")
			require.False(t, marked.MatchString(samples[len(samples)-1]), "no false sample")
			for _, sample := range samples {
				expectRedaction(t, set, fillIn.Replace(sample))
			}
		})
	}
}

func TestGeneratedPasswordsGoWhole(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&()*+,-.:;<=>?@[]^_{|}~"
	set, rng := standard(t, "{}").Snapshot(), rand.New(rand.NewPCG(5, 6))
	for _, form := range []string{
		"DB_HOST=db\nDB_PASSWORD=PW\nDB_PORT=5432", "db:\n  password: PW\n  port: 1", `{"password":"PW"}`, "connect(password='PW')",
		"tool --password PW -v", "[db]\npassword = PW\n",
	} {
		for range 500 {
			password := make([]byte, 16+rng.IntN(9))
			for i := range password {
				password[i] = alphabet[rng.IntN(len(alphabet))]
			}
			got, _, err := set.DryRun(t.Context(), strings.Replace(form, "PW", string(password), 1))
			require.NoError(t, err)
			for i := range len(password) - 5 {
				if strings.Contains(got, string(password[i:i+6])) {
					t.Errorf("%s is left in %q", password, got)
					break
				}
			}
		}
	}
}
