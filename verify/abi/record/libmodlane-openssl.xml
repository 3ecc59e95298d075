<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libmodlane-openssl.so.0'>
  <elf-function-symbols>
    <elf-symbol name='modlane_openssl_hash_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='modlane_openssl_hash_import' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='modlane_openssl_hash_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='modlane_openssl_key_export' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='modlane_openssl_key_import' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='modlane_openssl_key_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='hash.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <class-decl name='modlane_bytes' size-in-bits='128' is-struct='yes' naming-typedef-id='edddd3b2' visibility='default' id='f06724c1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='len' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='modlane_hash' size-in-bits='320' is-struct='yes' naming-typedef-id='a4538477' visibility='default' id='1be961f6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='prefix' type-id='edddd3b2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='digest' type-id='fea2efc9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='EVP_MD' type-id='9ccce700' id='49334457'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='modlane_bytes' type-id='f06724c1' id='edddd3b2'/>
    <typedef-decl name='modlane_hash' type-id='1be961f6' id='a4538477'/>
    <typedef-decl name='modlane_status' type-id='3ff5601b' id='64fc2931'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='49334457' size-in-bits='64' id='f2ba0df8'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='edddd3b2' const='yes' id='1d941562'/>
    <pointer-type-def type-id='1d941562' size-in-bits='64' id='d81d8058'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <pointer-type-def type-id='76bab95d' size-in-bits='64' id='fea2efc9'/>
    <pointer-type-def type-id='a4538477' size-in-bits='64' id='b6bb17dc'/>
    <pointer-type-def type-id='b6bb17dc' size-in-bits='64' id='9e86b842'/>
    <pointer-type-def type-id='b96825af' size-in-bits='64' id='ae3e8ca6'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='evp_md_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='9ccce700'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='modlane_openssl_hash_import' mangled-name='modlane_openssl_hash_import' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='modlane_openssl_hash_import'>
      <parameter type-id='9e86b842'/>
      <parameter type-id='f2ba0df8'/>
      <return type-id='64fc2931'/>
    </function-decl>
    <function-decl name='modlane_openssl_hash_new' mangled-name='modlane_openssl_hash_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='modlane_openssl_hash_new'>
      <parameter type-id='9e86b842'/>
      <parameter type-id='80f4b756'/>
      <return type-id='64fc2931'/>
    </function-decl>
    <function-decl name='modlane_openssl_hash_free' mangled-name='modlane_openssl_hash_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='modlane_openssl_hash_free'>
      <parameter type-id='b6bb17dc'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='76bab95d'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='ae3e8ca6'/>
      <parameter type-id='d81d8058'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='key_export.c' language='LANG_C11'>
    <typedef-decl name='EVP_PKEY' type-id='580e7b0a' id='e2752e21'/>
    <typedef-decl name='modlane_rsa_key' type-id='c6a5659c' id='fcf128af'/>
    <pointer-type-def type-id='e2752e21' size-in-bits='64' id='8e983126'/>
    <pointer-type-def type-id='8e983126' size-in-bits='64' id='859535e4'/>
    <qualified-type-def type-id='fcf128af' const='yes' id='5206ff7f'/>
    <pointer-type-def type-id='5206ff7f' size-in-bits='64' id='7603f2cf'/>
    <class-decl name='evp_pkey_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='580e7b0a'/>
    <class-decl name='modlane_rsa_key' is-struct='yes' visibility='default' is-declaration-only='yes' id='c6a5659c'/>
    <function-decl name='modlane_openssl_key_export' mangled-name='modlane_openssl_key_export' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='modlane_openssl_key_export'>
      <parameter type-id='859535e4'/>
      <parameter type-id='7603f2cf'/>
      <return type-id='64fc2931'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='key_file.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='256' id='16dc656a'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <class-decl name='modlane_key_limits' size-in-bits='640' is-struct='yes' naming-typedef-id='a0afbf07' visibility='default' id='02ceacf6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='is_pss' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='hash' type-id='16dc656a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='mask_hash' type-id='16dc656a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='min_salt_len' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='modlane_key_limits' type-id='02ceacf6' id='a0afbf07'/>
    <typedef-decl name='modlane_options' type-id='00fbabac' id='aedff653'/>
    <qualified-type-def type-id='aedff653' const='yes' id='7eaa26c3'/>
    <pointer-type-def type-id='7eaa26c3' size-in-bits='64' id='4edb40cb'/>
    <pointer-type-def type-id='a0afbf07' size-in-bits='64' id='627bcb6c'/>
    <pointer-type-def type-id='fcf128af' size-in-bits='64' id='0f183c6a'/>
    <pointer-type-def type-id='0f183c6a' size-in-bits='64' id='0326d8c0'/>
    <class-decl name='modlane_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='00fbabac'/>
    <class-decl name='modlane_rsa_key' is-struct='yes' visibility='default' is-declaration-only='yes' id='c6a5659d'/>
    <function-decl name='modlane_openssl_key_read' mangled-name='modlane_openssl_key_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='modlane_openssl_key_read'>
      <parameter type-id='0326d8c0'/>
      <parameter type-id='627bcb6c'/>
      <parameter type-id='9f7200cf'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4edb40cb'/>
      <return type-id='64fc2931'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='key_import.c' language='LANG_C11'>
    <qualified-type-def type-id='e2752e21' const='yes' id='04156911'/>
    <pointer-type-def type-id='04156911' size-in-bits='64' id='a8b4a7e1'/>
    <class-decl name='evp_pkey_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='580e7b0b'/>
    <class-decl name='modlane_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='00fbabad'/>
    <class-decl name='modlane_rsa_key' is-struct='yes' visibility='default' is-declaration-only='yes' id='c6a5659e'/>
    <function-decl name='modlane_openssl_key_import' mangled-name='modlane_openssl_key_import' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='modlane_openssl_key_import'>
      <parameter type-id='0326d8c0'/>
      <parameter type-id='627bcb6c'/>
      <parameter type-id='a8b4a7e1'/>
      <parameter type-id='4edb40cb'/>
      <return type-id='64fc2931'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
